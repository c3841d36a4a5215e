//! Who gets which hand-in, who is left in doubt, and that the advice in each doubt settles it.

use crate::grading::download::tests::hand_ins;
use crate::grading::roster::Roster;
use crate::grading::students::enrol;
use crate::model::class::Student;

fn enrolled(files: &[&str], roster: &str) -> Vec<Student> {
    let lines = (!roster.is_empty()).then(|| Roster::parse(roster).unwrap().students());
    enrol(&hand_ins(files), lines.as_deref()).into_iter().map(|(student, _)| student).collect()
}

/// Shows each row as its name, with `<` and its hand-in's label if it is of the roster, and `?` if it is in doubt.
fn rows(files: &[&str], roster: &str) -> String {
    let show = |student: Student| {
        let receipt = student.hand_in.as_ref().filter(|_| student.enrolled.is_some());
        let work = receipt.map(|receipt| format!("<{}", super::label(receipt))).unwrap_or_default();
        format!("{}{work}{}", student.name, if student.owner_doubt.is_some() { "?" } else { "" })
    };
    enrolled(files, roster).into_iter().map(show).collect::<Vec<_>>().join("; ")
}

fn from_moodle(owners: &[&str], roster: &str) -> String {
    let files: Vec<_> = owners.iter().map(|owner| format!("{owner}_assignsubmission_file/sum.py")).collect();
    rows(&files.iter().map(String::as_str).collect::<Vec<_>>(), roster)
}

const WORKSHEET: &str = "Identifier,Full name,Status,Grade\nParticipant 11,Ann Lee,,\nParticipant 12,Bo Kim,,\nParticipant 13,Cy Fox,,\n";
const GRADEBOOK: &str =
    "Student,ID,SIS Login ID\n\"Lee, Ann\",11,al\n\"Müller, Bo\",12,bm\n\"Fox, Cy\",13,cf\n";

#[test]
fn a_systems_number_is_no_schools_number() {
    let roster = "name,ID number\nAnn Lee,10\nCy Fox,11\nBo Kim,12\n";
    let owners = ["Ann Marie Lee_11", "Bo Kim_12"];
    assert_eq!(from_moodle(&owners, roster), "Ann Lee?; Cy Fox; Bo Kim<Bo Kim_12; Ann Marie Lee?");
    assert_eq!(from_moodle(&owners, WORKSHEET), "Ann Lee<Ann Marie Lee_11; Bo Kim<Bo Kim_12; Cy Fox");
    assert_eq!(from_moodle(&["Zed_11"], GRADEBOOK), "Lee, Ann?; Müller, Bo?; Fox, Cy?; Zed?");
    let settled = "name,login\nAnn Lee,Ann Marie Lee_11\nCy Fox,\n";
    assert_eq!(from_moodle(&owners[..1], settled), "Ann Lee<Ann Marie Lee_11; Cy Fox");
}

#[test]
fn an_id_that_disagrees_with_a_name_is_a_doubt_on_each_row() {
    assert_eq!(from_moodle(&["Ann Lee_12"], WORKSHEET), "Ann Lee?; Bo Kim?; Cy Fox; Ann Lee (12)?");
    assert_eq!(from_moodle(&["Ann Lee_99"], WORKSHEET), "Ann Lee?; Bo Kim; Cy Fox; Ann Lee (99)?");
    // This worksheet is another assignment's.
    assert_eq!(
        from_moodle(&["Ann Lee_98", "Bo Kim_99"], WORKSHEET),
        "Ann Lee<Ann Lee_98; Bo Kim<Bo Kim_99; Cy Fox"
    );

    let export = [
        "submission_1/sum.py",
        "submission_metadata.yml=submission_1:\n  :submitters:\n  - {':name': Ann Lee, ':sid': 7}",
    ];
    assert_eq!(rows(&export, "name,sid\nAnn Lee,6\nBo Kim,7\n"), "Ann Lee?; Bo Kim?; Ann Lee (7)?");
    assert_eq!(rows(&export, "sid\n6\n7\n"), "6; 7<Ann Lee_7");
}

#[test]
fn a_groups_hand_in_counts_for_the_members_that_the_roster_names() {
    let teams = ["Default group", "Team Blue_13", "Team Red_12"];
    assert_eq!(from_moodle(&teams[1..], WORKSHEET), "Ann Lee?; Bo Kim?; Cy Fox?; Team Blue?; Team Red?");
    let roster = "Identifier,Full name,Status,Group,Grade\nParticipant 11,Ann,,Team: Red,\nParticipant 12,Bo,,Team Blue,\n\
                  Participant 13,Cy,,Team: Red,\nParticipant 14,Di,,Default group,\nParticipant 15,Ed,,Idle,\n";
    assert_eq!(
        from_moodle(&teams, roster),
        "Ann<Team Red_12; Bo<Team Blue_13; Cy<Team Red_12; Di<Default group; Ed"
    );
    let both = "name,groups\nAnn,\"Team Red, Team Blue\"\nBo,Team Blue\nCy,Team Red\n";
    assert_eq!(from_moodle(&teams[1..], both), "Ann?; Bo<Team Blue_13; Cy<Team Red_12");
    assert_eq!(rows(&["c_11_901_sum.py"], "name,group\nAnn,C++\nBo,C#\n"), "Ann?; Bo?; c?");
    assert_eq!(rows(&["1/a.py", "7/a.py"], "name,id,group\nAnn,1,7\nBo,4,1\n"), "Ann<7; Bo?; 1?");
}

#[test]
fn canvas_names_only_one_member_of_a_group() {
    let files = ["foxcy_13_902_sum.py", "team1_11_901_sum.py"];
    let students = enrolled(&files, GRADEBOOK);
    assert_eq!(rows(&files, GRADEBOOK), "Lee, Ann?; Müller, Bo?; Fox, Cy<foxcy_13; team1?");
    assert_eq!(students[0].owner_doubt, students[1].owner_doubt);
    assert!(students[0].owner_doubt.as_ref().unwrap().contains("write `team1_11` into"));
    for group in ["Team 1", "team1_11"] {
        let roster =
            format!("Student,ID,SIS Login ID,group\nAnn,11,al,{group}\nBo,12,bm,{group}\nDi,14,d,\n");
        assert_eq!(rows(&files[1..], &roster), "Ann<team1_11; Bo<team1_11; Di");
    }
    let roster = "Student,ID,SIS Login ID,group\nAnn,11,al,\nBo,12,bm,Team 1\n";
    assert_eq!(rows(&files[1..], roster), "Ann?; Bo?; team1?");
}

#[test]
fn a_hand_in_without_a_name_is_matched_only_by_its_id() {
    let blind = "Ann Lee<Teilnehmerin_11; Bo Kim; Cy Fox<Teilnehmerin_13";
    assert_eq!(from_moodle(&["Teilnehmerin_11", "Teilnehmerin_13"], WORKSHEET), blind);
    assert_eq!(from_moodle(&["Participant_12"], WORKSHEET), "Ann Lee; Bo Kim<Participant_12; Cy Fox");
    let quiz = ["_11_question_5_901_sum.py", "mller_bo12_question_5_902_sum.py"];
    assert_eq!(rows(&quiz, GRADEBOOK), "Lee, Ann<11; Müller, Bo<mller_bo_12; Fox, Cy");

    let files = ["anon_aB3xZ_901_sum.py", "anon_K2mPq_902_sum.py"];
    assert_eq!(rows(&files, ""), "anon_K2mPq; anon_aB3xZ");
    assert_eq!(rows(&files, "name\nAnn\nBo\n"), "Ann?; Bo?; anon_K2mPq?; anon_aB3xZ?");
    assert_eq!(rows(&files, "name,login\nAnn,anon_aB3xZ\nBo,anon_K2mPq\n"), "Ann<anon_aB3xZ; Bo<anon_K2mPq");
}

#[test]
fn many_unknown_hand_ins_share_one_doubt_and_each_has_its_label() {
    let files: Vec<_> = (1..=7).map(|team| format!("team{team}_1{team}_901_sum.py")).collect();
    let students = enrolled(&files.iter().map(String::as_str).collect::<Vec<_>>(), GRADEBOOK);
    assert!(students.iter().all(|it| it.owner_doubt.is_some() && it.owner_doubt == students[0].owner_doubt));
    assert_eq!(students[9].notes[0].text, "its label is `team7_17`");
}

#[test]
fn only_the_numbers_show_that_a_stranger_is_nobody_on_the_roster() {
    let owners = ["Ann Lee_11", "Bo Kim_12", "Zed Poe_99"];
    assert_eq!(from_moodle(&owners, WORKSHEET), "Ann Lee<Ann Lee_11; Bo Kim<Bo Kim_12; Cy Fox; Zed Poe");
    assert_eq!(from_moodle(&owners[1..], "name\nBo Kim\nCy Fox\n"), "Bo Kim<Bo Kim_12; Cy Fox?; Zed Poe?");
    assert_eq!(from_moodle(&owners[1..], "name\nBo Kim\n"), "Bo Kim<Bo Kim_12; Zed Poe");
}

#[test]
fn namesakes_are_never_guessed_at() {
    let roster = "name,email\nAnn Lee,annlee@x\nAnn Lee,annlee2@x\nBo,bo@x\n";
    let doubted = "Ann Lee (annlee@x)?; Ann Lee (annlee2@x)?; Bo; ";
    assert_eq!(from_moodle(&["Ann Lee_11"], roster), format!("{doubted}Ann Lee (11)?"));
    assert_eq!(rows(&["Lee, Ann.py"], roster), format!("{doubted}Lee, Ann?"));
    assert_eq!(rows(&["annlee2.py"], roster), "Ann Lee (annlee@x); Ann Lee (annlee2@x)<annlee2; Bo");

    let twins = ["Ann Lee_11", "Ann Lee_12"];
    assert_eq!(from_moodle(&twins, ""), "Ann Lee (11); Ann Lee (12)");
    assert_eq!(from_moodle(&twins, "name\nAnn Lee\nBo\n"), "Ann Lee?; Bo; Ann Lee (11)?; Ann Lee (12)?");
    let settled = "name,login\nAnn Lee,Ann Lee_12\nAnn Lee,Ann Lee_11\n";
    assert_eq!(from_moodle(&twins, settled), "Ann Lee (12)<Ann Lee_12; Ann Lee (11)<Ann Lee_11");
    assert_eq!(rows(&["Ann Lee_sum.py", "annlee_max.py", "bo.py"], ""), "Ann Lee?; annlee?; bo");
}

#[test]
fn an_absentee_gets_no_0_while_any_work_may_be_theirs() {
    // A group is called after its members.
    assert_eq!(
        rows(&["annleeandcyfox_11_901_sum.py"], GRADEBOOK),
        "Lee, Ann?; Müller, Bo?; Fox, Cy?; annleeandcyfox?"
    );
    let chens = "name\nAlexa Chen\nAlexander Chen\nBo Kim\n";
    assert_eq!(rows(&["Alex Chen.py"], chens), "Alexa Chen?; Alexander Chen?; Bo Kim; Alex Chen?");
    let groups = "name,group\nAnn,red\nBo,red\nCy,blue\n";
    assert_eq!(rows(&["Ann.py"], groups), "Ann<Ann; Bo?; Cy");
    assert_eq!(rows(&["red.py"], groups), "Ann<red; Bo<red; Cy");
    let worksheet = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung)\n\
                     Teilnehmer/in11,Ann,,,10,Ja,2. März,-\nTeilnehmer/in12,Bo,,,10,Ja,3. März,-\n\
                     Teilnehmer/in13,Cy,,,10,Ja,-,4. März\n";
    assert_eq!(from_moodle(&["Ann_11"], worksheet), "Ann<Ann_11; Bo?; Cy");
}
